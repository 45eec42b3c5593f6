"""Who does the rendering: this process, one for each GPU, or the actors of a cluster."""
