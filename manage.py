#!/usr/bin/env python
from eduadapt.cli import main

if __name__ == "__main__":
    main()
