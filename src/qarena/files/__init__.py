"""Reading and writing files within limits, so that no crash leaves half of one."""
