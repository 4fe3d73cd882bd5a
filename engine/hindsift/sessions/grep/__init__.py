"""Line-by-line search of everything that sessions hold."""
