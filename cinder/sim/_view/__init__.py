"""What is drawn, heard and measured of a simulation. It only reads, and the tick cannot import it."""
