"""Records what each part of a pytest run executes and touches. It decides nothing.

This package loads in every Python process that the run starts, ahead of the user's code, so it
imports only modules that the interpreter has built in or has loaded already.
"""
