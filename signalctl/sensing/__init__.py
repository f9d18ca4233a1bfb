"""From loop events to counts, queues and arrivals; detector faults."""
