"""Arena: waves of Shooters behind sliding doors, and a course for the movement kit."""
