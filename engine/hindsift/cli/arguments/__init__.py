"""The options of every command, apart from the code that carries it out, so that start-up stays quick."""
