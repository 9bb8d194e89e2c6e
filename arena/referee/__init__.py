"""Deals, tables, clocks, faults and the gRPC service."""
