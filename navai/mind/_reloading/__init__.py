"""Running edited source again, into the classes and the worlds that there are."""
