"""The routes for agents."""
