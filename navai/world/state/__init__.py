"""What a world holds, apart from what any one system does with it."""
