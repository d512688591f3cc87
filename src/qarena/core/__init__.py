"""What all compiled code is made of: records, links, random numbers, geometry and the axes of a state."""
