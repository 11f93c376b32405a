"""The modelling language, about seats and guests: what rules of one's own are written in."""
