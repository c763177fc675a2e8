embed_directory(.)
