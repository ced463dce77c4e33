# It shares the driver of the Hi3518EV200, and the SDK's manual treats them alike.
extends: hi3518ev200
description: HiSilicon Hi3516C V200, with the IVE of the Hi3518E V200 and its DDR outside the package
ddr: {rate_mt_s: 800, assumed: DDR3 as on common boards}
