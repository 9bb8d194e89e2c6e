"""What a build may download: this machine's package settings without their passwords, a proxy, and its rule."""
