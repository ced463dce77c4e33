# Its driver was not available. The SDK's manual covers it together with the Hi3516A, and lists it for SAD. So it is
# assumed to have the Hi3516A's operators and limits, and SAD. The program is assumed to run on one core.
extends: common/hisilicon_first.yaml
also_called: [hi3536v100]
description: HiSilicon Hi3536, a recorder's chip with four Cortex-A17; the operators of the Hi3516A, and SAD
ddr: {rate_mt_s: 1866, width_bits: 64, assumed: two channels of DDR3}

engines:
  ive:
    clock: {value: 300MHz, assumed: as on the Hi3516A}
  cpu:
    clock: {value: 1.4GHz, assumed: the Cortex-A17 at full speed}
