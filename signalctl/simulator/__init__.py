"""The one adapter over the TraCI API, and the only importer of libsumo and traci."""
