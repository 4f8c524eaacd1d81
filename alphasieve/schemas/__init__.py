"""Records and errors. They hold data, and leave the work to the layers above."""
