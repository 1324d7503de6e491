"""pyqtgraph views of the solvers' charts."""
