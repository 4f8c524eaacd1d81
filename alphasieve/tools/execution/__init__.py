"""Where the heavy steps run: on a thread here, or on a Dask cluster."""
