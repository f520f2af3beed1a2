"""The scene, its solution and its history: what every topic builds on."""
