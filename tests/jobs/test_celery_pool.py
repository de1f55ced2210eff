import sys

import pytest
from celery.concurrency.asynpool import AsynPool
from kombu.asynchronous import Hub

from clausewise.celery import mend_pool


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a worker has threads")
def test_a_child_that_was_taken_for_dead_does_not_stop_the_worker_from_reconnecting():
    mend_pool()
    pool, hub = AsynPool(1, threads=False), Hub()
    try:
        [child] = pool._pool
        pool.register_with_event_loop(hub)
        pool._event_process_exit(hub, child)  # meant for the dead one that had its descriptor
        pool.register_with_event_loop(hub)
        assert child._sentinel_poll in hub.readers
    finally:
        child.terminate()
        pool.terminate()
        hub.close()
