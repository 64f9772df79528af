"""For whoever runs the course: build the notebooks, hand them out, and grade them."""
