"""`--warm`: a server that holds the imports, and the runs that it forks."""
