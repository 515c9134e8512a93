"""What lies on a line: the level, doors, obstacles, occluders, agents, and whatever the host adds."""
