"""`python -m navai` is the `navai` command."""

from navai.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
