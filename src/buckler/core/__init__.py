"""What rules are written over: the records of a fight, and the questions that rules may ask.

Every rule function runs as plain Python and is also compiled (see `buckler.simulator.compiler`). So it
is fully annotated, calls only other rule functions and with positional arguments, holds only integers,
booleans and these records, and allocates nothing.
"""
