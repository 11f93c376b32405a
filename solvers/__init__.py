"""How a problem is answered: lowering, backends, and what is built on backends."""
