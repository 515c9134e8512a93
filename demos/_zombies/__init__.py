"""Hold a house against rounds of zombies."""
