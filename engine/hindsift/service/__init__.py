"""The background process that holds the index and the models of one state folder, and its clients."""
