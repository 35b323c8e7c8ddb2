"""What Dear PyGui lacks of a desktop's habits, with one module for each system that supplies it."""
