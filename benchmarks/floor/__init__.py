"""The yardstick: the least that a Django site does to take an answer. It is served as EduAdapt is."""
