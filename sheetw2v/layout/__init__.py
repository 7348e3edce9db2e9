"""Where each stage of a step goes on the grid."""
