"""IEEE Very Small Size Soccer, calibrated on the rSim simulator.

Units are metres, seconds, kilograms and radians. The origin is the centre spot, and angles run anticlockwise.
"""
