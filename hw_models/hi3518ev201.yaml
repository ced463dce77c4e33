# It shares the driver of the Hi3518EV200, and the SDK's manual treats them alike.
extends: hi3518ev200
description: HiSilicon Hi3518E V201, with the IVE of the Hi3518E V200
