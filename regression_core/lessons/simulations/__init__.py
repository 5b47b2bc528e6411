"""The numbers behind each lesson. Every fit comes from the engine that fits users' tables."""
