# The C example is built once its functions exist.
