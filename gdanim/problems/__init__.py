"""What is minimized: a loss, its gradient, and its exact optimum where there is one."""
