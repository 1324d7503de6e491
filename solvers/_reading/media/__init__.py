"""Pictures and prose: finding them in folders and tables, and handing them to an encoder."""
