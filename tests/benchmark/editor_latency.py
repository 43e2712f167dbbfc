"""Measure the time from an edit to its diagnostics, through a real client, on official configs.

usage: python -m tests.benchmark.editor_latency [CONFIG...]
"""

import asyncio
import statistics
import sys
import time
from pathlib import Path

from lsprotocol import types

from tests.lsp.editor import Buffer, running_server
from tests.mmlab.installation import MMLab

EDITS = 50
OFFICIAL = {
    "mmdet-3": "mask_rcnn/mask-rcnn_r50_fpn_1x_coco.py",
    "mmseg-1": "pspnet/pspnet_r50-d8_4xb2-40k_cityscapes-512x1024.py",
    "mmcls-0": "swin_transformer/swin-tiny_16xb64_in1k.py",
}


async def published(client, started):
    await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    return 1000 * (time.perf_counter() - started)


async def measure(path):
    # Without data, so that every notification is the answer to an edit.
    async with running_server(path.parent, "--no-data") as client:
        started = time.perf_counter()
        config = Buffer(client, path)
        opening = await published(client, started)
        await asyncio.sleep(2)
        original, times = config.text, []
        for number in range(EDITS):
            started = time.perf_counter()
            config.type(f"{original}custom_hooks = [dict(type='Hook{number}')]\n")
            times.append(await published(client, started))
            assert any(f"Hook{number}" in entry.message for entry in client.diagnostics[config.uri])
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"{path.name}: opening {opening:.0f} ms; edits: median {statistics.median(times):.0f} ms, p95 {slow:.0f} ms")


def main():
    mmlab = MMLab.locate()
    if not sys.argv[1:] and not mmlab.installed:
        sys.exit(mmlab.how_to_install)
    official = [mmlab.official_configs(framework) / name for framework, name in OFFICIAL.items()]
    for path in [Path(name).resolve() for name in sys.argv[1:]] or official:
        asyncio.run(measure(path))


if __name__ == "__main__":
    main()
