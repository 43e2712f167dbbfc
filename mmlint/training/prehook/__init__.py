"""The pre-hook: checking the live config of a training script before anything is built.

`observation` turns the running process into plain data, and `live_check` judges that. The two may run in different
interpreters, so all but `live_check` and `live_classes` need only the standard library of Python 3.7.
"""
