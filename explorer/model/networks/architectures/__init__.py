"""The architectures of networks, which are independent of the task that they learn."""
