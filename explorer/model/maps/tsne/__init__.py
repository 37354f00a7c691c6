"""t-SNE (van der Maaten and Hinton, 2008), from exact neighbours and with forces on a grid."""
