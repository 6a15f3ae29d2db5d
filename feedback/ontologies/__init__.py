"""Concepts, their relations, and their links to a library's topics and documents. Nothing here knows Django.

Pages import `ontology`, `links` and `fragments`, which need NumPy only. The other modules are for workers.
"""
