"""Labels of point clouds."""
