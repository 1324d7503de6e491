"""What users keep: projects, exported data, fitted models and scripts."""
