/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The CSV dialects, fixture by fixture. */
#include "import-case.h"
#include "input/csv/csv-input.h"

#define NO_RATE "no sample rate"
#define AB "1000 Hz; a=0110; b=0011"

static const ImportCase saved_forms[] = {
	{ "plain", NULL, "Time,a,b\n0,0,0\n0.001,1,0\n0.002,1,1\n0.003,0,1\n", AB, NULL, NULL },
	{ "semicolons-and-commas", NULL, "TIME;a;b\r\n0;0;0\r\n0,001;1;0\r\n0,002;1;1\r\n0,003;0;1",
	  AB, NULL, NULL },
	{ "tabs-and-titles", NULL,
	  "Run 3\t\t\n\t\t\nt_ms\ta\tb\n\n0\t0\t0\n1\t1\t0\n\n2\t1\t1\n3\t0\t1\n", AB, NULL, NULL },
	{ "quotes-and-padding", NULL,
	  "\"Time (ms)\", \"a\" ,b\r\"0\", 0 ,\"0\"\r 1, 1, 0\r 2, 1, 1,\r 3, 0, 1\r", AB, NULL,
	  NULL },
	{ "quoted-decimal-commas", NULL,
	  "time,a,b\n0,0,0\n\"0,001\",1,0\n\"0,002\",1,1\n\"0,003\",0,1\n", AB, NULL, NULL },
	{ "stated-separator", NULL, "sep=|\nmillis|a|b\n0|0|0\n1|1|0\n2|1|1\n3|0|1\n", AB, NULL,
	  NULL },
	{ "blanks", NULL, "# time a b\n0e0   0 0\n1e-3  1 0\n2e-3  1 1\n3e-3  0 1\n", AB, NULL,
	  NULL },
	{ "pandas", NULL,
	  ",time,a,b\n0,0.0,False,0.0\n1,0.001,True,0.0\n2,0.002,True,1.0\n3,0.003,False,1.0\n", AB,
	  NULL, NULL },
	{ "comments", NULL,
	  "time,a,b\n0,0,0 ; start\n; note\n0.001,1,0\n# note\n0.002,1,1\n0.003,0,1\n", AB, NULL,
	  NULL },
	{ "latin-1", NULL, "Zeit (\xb5s),Gr\xfcn\n0,0\n1,1\n2,1\n", "1000000 Hz; Gr\u00fcn=011",
	  NULL, NULL },
	{ "thousands", NULL, "time;v\n0;1.234,5\n0,5;-2,25\n", "2 Hz; v=1234.5,-2.25", NULL, NULL },
	{ "name-with-a-line-end", NULL, "\"a\n\"\"x\"\"\",'=b\n0,1\n1,0\n",
	  "0 Hz; a\n\"x\"=01; =b=10", NO_RATE, NULL },
	{ "first-line-is-data", NULL, "0,1\n1,1\n0,0\n", "0 Hz; 0=010; 1=110", NO_RATE, NULL },
	{ "numbers-for-names", NULL, "1,2,3\n0,1,1\n1,0,1\n", "0 Hz; 1=01; 2=10; 3=11",
	  "read as the channels' names", NULL },
	{ "names-like-hex", NULL, "D0,A1\n0,1\n1,0\n", "0 Hz; D0=01; A1=10", NO_RATE, NULL },
	{ "names-like-voltages", NULL, "5V,12V\n4.9,12.1\n5.1,11.9\n",
	  "0 Hz; 5V=4.9,5.1; 12V=12.1,11.9", NO_RATE, NULL },
	{ "names-like-levels", NULL, "X,Y,Z\n0.5,1,2\n0.25,3,4\n", "0 Hz; X=0.5,0.25; Y=1,3; Z=2,4",
	  NO_RATE, NULL },
	{ "sparse-first-rows", NULL, "timestamp (ms),v,w,x\n0,,,\n1,5,,\n2,6,,\n3,7,8,9\n4,7,8,9\n",
	  "1000 Hz; v=nan,5,6,7,7; w=nan,nan,nan,8,8; x=nan,nan,nan,9,9",
	  "line 2: a value is missing", NULL },
	{ "starts-mid-line", NULL, "23\n500,400\n400,300\n", "0 Hz; 0=500,400; 1=400,300",
	  "line 1: this first row has fewer values", NULL },
	{ "comment-on-every-row", NULL, "a,b\n0,1 ; x y\n1,1 ; x y\n", "0 Hz; a=01; b=11", NO_RATE,
	  NULL },
	{ "number-among-names", NULL, "0,CLK\n1,0\n0,1\n", "0 Hz; 0=10; CLK=01", NO_RATE, NULL },
	{ "units-in-words", NULL, "in s,C1 in mV\n0,100\n1e-3,200\n", "1000 Hz; C1=0.1,0.2", NULL,
	  NULL },
	{ "settings-above-no-names", NULL, "XInc:,1e-3\nYUnits:,Volt\nData:,\n0,5\n1e-3,4\n",
	  "1000 Hz; 0=5,4", "read as the time", NULL },
	{ "starts-mid-line-below-a-title", NULL, "=~= log =~=\n3,1\n150,15,0\n169,16,1\n",
	  "0 Hz; 0=01; 0#2=150,169; 1=15,16", "line 2: this first row has fewer values", NULL },
	{ "times-in-brackets", NULL,
	  "[2026-01-01 12:00:00.000] 150,0\n[2026-01-01 12:00:00.010] 169,1\n",
	  "100 Hz; 0=01; 0#2=150,169", NULL, NULL },
	{ "python-logging", NULL,
	  "time,v\n2026-01-13 12:00:00,900,1.5\n2026-01-13 12:00:01,000,2.5\n", "10 Hz; v=1.5,2.5",
	  NULL, NULL },
	{ "python-logging-below-a-title", NULL,
	  "Bench log\n# run 3\ntime,v\n2026-01-13 12:00:00,900,1.5\n2026-01-13 12:00:01,000,2.5\n",
	  "10 Hz; v=1.5,2.5", NULL, NULL },
	{ "words-for-levels", NULL,
	  "t (ms);a;b\n0;OFF;FALSCH\n1;ON;FALSCH\n2;on;WAHR\n3;off;WAHR\n", AB, NULL, NULL },
	{ "units-after-a-slash", NULL, "t/ms;U/mV;R/W\n0,0;1500,0;0\n0,5;250,0;1\n",
	  "2000 Hz; R/W=01; U=1.5,0.25", NULL, NULL },
	{ "full-width-brackets", NULL, "\u65f6\u95f4\uff08ms\uff09,U\uff08mV\uff09\n0,500\n1,250\n",
	  "1000 Hz; U=0.5,0.25", NULL, NULL },
	{ "points-or-thousands", NULL, "Zeit [s];n\n0;1.500\n1;2.250\n", "1 Hz; n=1.5,2.25",
	  "decimal_mark=comma", NULL },
	{ "wires-named-like-units", NULL,
	  "t (ms),Phase (U),Phase (V)\n0,0,0\n1,1,0\n2,1,1\n3,0,1\n",
	  "1000 Hz; Phase (U)=0110; Phase (V)=0011", NULL, NULL },
	{ "signals-named-like-an-index", NULL, "t (ms),Index,sample\n0,0,750\n1,1,849\n2,0,640\n",
	  "1000 Hz; Index=010; sample=750,849,640", NULL, NULL },
	{ "temperature-is-no-time", NULL, "T (degC),RH\n20.5,41\n21.5,42\n22.5,40\n",
	  "0 Hz; T=20.5,21.5,22.5; RH=41,42,40", NO_RATE, NULL },
	{ "serial-monitor", NULL,
	  "23:59:59.900 -> t:21.5,h:40\n00:00:00.000 -> t:22,h:41\n00:00:00.100 -> t:22.5,h:42\n",
	  "10 Hz; t=21.5,22,22.5; h=40,41,42", NULL, NULL },
};

static const ImportCase instruments[] = {
	{ "saleae-1", NULL,
	  "Time[s], Channel 0\n0.000000000000000, 1\n4.099999999999999, 0\n4.200000000000000, 1\n",
	  "100 Hz; Channel 0=1*410 0*10 1*1", "grid of 100 ms", NULL },
	{ "saleae-hex", NULL, "Time[s], Data[Hex]\n0.0, 1\n0.1, A\n0.2, A\n",
	  "100 Hz; Data[0]=111111111100000000000; Data[1]=000000000011111111111; "
	  "Data[2]=000000000000000000000; Data[3]=000000000011111111111",
	  "bus of 4 bits", NULL },
	{ "saleae-iso", NULL,
	  "Time "
	  "[s],A\n2026-01-30T23:59:59.999999000+00:00,X\n2026-01-31T01:00:00.000000000+01:00,"
	  "1\n2026-01-31T00:00:00.000002000+00:00,1\n",
	  "10000000 Hz; A=0000000000111111111111111111111", "read as low", NULL },
	{ "decoder-table", NULL, "Time [s],Packet ID,MOSI\n0.1,0,0x3F\n0.2,0,0x01\n", "nothing",
	  NULL, "decoder's results" },
	{ "dsview-split-time", NULL,
	  "; CSV, generated by libsigrok4DSL\n; Sample rate: 250 MHz\nTime(s), 0, "
	  "1\n0,1,0\n8e-09,0,0\n1,2e-08,0,1\n",
	  "250000000 Hz; 0=1100; 1=0001", NULL, NULL },
	{ "waveforms", NULL,
	  "#Digilent WaveForms Logic Acquisition\n\nTime,UART,DIO "
	  "0\n-0.001,X,0\n0,X,1\n0.001,X,1\n",
	  "1000 Hz; DIO 0=011", "column 2 'UART' holds text", NULL },
	{ "waveforms-decimal-words", "signals=Data[0-4]",
	  "#Digilent WaveForms Logic Analyzer Raw Data\n\nTime (s),Data\n0,1\n1e-08,10\n2e-08,16\n",
	  "100000000 Hz; Data[0]=100; Data[1]=010; Data[2]=000; Data[3]=010; Data[4]=001",
	  "16 bits in base 10", NULL },
	{ "hantek", NULL, "#timebase=2(ms)\n,#voltbase=1000000(uV)\n#size=2\n0.001,0\n0.002,5000\n",
	  "1000 Hz; 0=0,5000", "read as the time", NULL },
	{ "gw-instek", NULL,
	  "Source,CH1,Source,CH2,\nWaveform Data,,Waveform "
	  "Data,,\n0.0e-3,1.5,0.0e-3,-1.5,\n1.0e-3,2.5,1.0e-3,-2.5,\n",
	  "1000 Hz; CH1=1.5,2.5; CH2=-1.5,-2.5", "read as the time", NULL },
	{ "yokogawa", NULL,
	  "\"TraceName\",\"CH1\"\n\"BlockSize\",2\n\"HResolution\",1E-03\n\"HOffset\",-5E-3\n\n,1."
	  "5E+00\n,2.5E+00\n",
	  "1000 Hz; CH1=1.5,2.5", NULL, NULL },
	{ "labview", NULL,
	  "X_Dimension\tTime\nX0\t0.0E+0\nDelta_X\t0.001\n***End_of_Header***\nX_"
	  "Value\tVoltage\tComment\n0.000\t1.5\n0.001\t2.5\n",
	  "1000 Hz; Voltage=1.5,2.5", "read as the time", NULL },
	{ "signaltap-suffixes", NULL,
	  "Data:\ntime unit: ns, h[3..0], b[1..0], \n0, Ah, 01b, \n1, 1h, 10b, \n2, 1h, 10b, \n",
	  "1000000000 Hz; h[0]=011; h[1]=100; h[2]=000; h[3]=100; b[0]=100; b[1]=011", NULL, NULL },
	{ "rigol-increment", NULL,
	  "X,CH1,Start,Increment,\nSequence,Volt,-1e-3,5e-4\n22,1.0e+00,\n23,0.0e+00,\n",
	  "2000 Hz; CH1=1,0", NULL, NULL },
	{ "rigol-logic", NULL, "Time(s),D1-D0\n0e-6,0x1\n1e-6,0x2\n2e-6,0x2\n",
	  "1000000 Hz; D[0]=100; D[1]=011", NULL, NULL },
	{ "siglent", NULL,
	  "Record Length,Analog:2\nSample Interval,CH2:0.0000010\nHorizontal "
	  "Units,us,,,\nSource,CH2\nSecond,Volt\n 0.0000000,0.5\n 0.0000010,1\n",
	  "1000000 Hz; CH2=0.5,1", NULL, NULL },
	{ "tektronix-beside", NULL,
	  "Record Length,4,,  -0.002,0,\nSample Interval,1e-3,,  -0.001,1,\nSource,CH2,,  "
	  "0.000,0,\n,,,  0.001,0,\n",
	  "1000 Hz; CH2=0,1,0,0", NULL, NULL },
	{ "units-beside-the-settings", NULL,
	  "Record Length,2,,Second,Volt\nSource,CH2,,0.000,0.5\n,,,0.001,1.5\n,,,0.002,2.5\n",
	  "1000 Hz; CH2=0.5,1.5,2.5", NULL, NULL },
	{ "tektronix-rounded", NULL,
	  "Model,MSO\nSample Interval,0.00016\nRecord Length,4\nVertical "
	  "Units,V\n,\nTIME,CH1\n-8.0000e+00,1\n-7.9998e+00,2\n-7.9997e+00,3\n-7.9995e+00,4\n",
	  "6250 Hz; CH1=1,2,3,4", NULL, NULL },
	{ "keysight", NULL,
	  "x-axis,1,2\nsecond,Volt,Volt\n-1.0E-03,+250E-03,+1E+00\n+0.0E+00,-1.5E+00,+2E+00\n+1.0E-"
	  "03,,\n",
	  "1000 Hz; 1=0.25,-1.5; 2=1,2", "line 5: rows that have a time", NULL },
	{ "picoscope", NULL, "Frequenz;Kanal A\n(ms);(mV)\n\n0,0;312,5\n0,5;\u221e\n1,0;-20\n",
	  "2000 Hz; Kanal A=0.3125,inf,-0.02", "out of range", NULL },
	{ "lecroy", NULL,
	  "LECROYWS,1,Waveform\nSegments,1,SegmentSize,2\nSegment,TrigTime,TimeSinceSegment1\n#1,"
	  "01-Jan-2020 00:00:00,0\nTime,Ampl\n-1e-05,0\n0,1\n",
	  "100000 Hz; Ampl=0,1", NULL, NULL },
	{ "lecroy-segments", NULL,
	  "Segment,TrigTime,TimeSinceSegment1\n#1,x,0\n#2,x,1\nTime,Ampl\n-1,0\n0,1\n1,2\n-1,3\n0,"
	  "4\n1,5\n",
	  "1 Hz; Ampl=0,1,2,3,4,5", "joined end to end", NULL },
	{ "sigrok-changes-only", NULL,
	  "; CSV generated by libsigrok 0.5.2\n; Channels (1/1): D0\n; Samplerate: 24 "
	  "MHz\nnanoseconds,logic\n41,1\n164,0\n205,1\n",
	  "24000000 Hz; D0=11101", NULL, NULL },
	{ "vivado", NULL,
	  "Sample in Buffer,Sample in Window,TRIGGER,d[1:0],s[0:1],st[1:0]\nRadix - "
	  "UNSIGNED,UNSIGNED,UNSIGNED,BINARY,SIGNED,HEX\n0,0,0,01,-1,\"Idle\"\n1,1,1,10,1,"
	  "\"Run\"\n2,0,0,11,-2,\"Run\"\n3,1,1,00,0,\"Run\"\n",
	  "0 Hz; d[0]=1010; d[1]=0110; s[1]=1100; s[0]=1010; trigger 1; trigger 3", "'Idle'",
	  NULL },
	{ "vivado-without-radix", NULL,
	  "Sample in Buffer,Sample in Window,TRIGGER,h[4:0],n[4:0]\n0,0,0,09,9\n1,1,0,10,10\n",
	  "0 Hz; h[0]=10; h[1]=00; h[2]=00; h[3]=10; h[4]=01; n[0]=10; n[1]=01; n[2]=00; n[3]=11; "
	  "n[4]=00",
	  NO_RATE, NULL },
	{ "signaltap", NULL,
	  "Groups:\n\nData:\ntime unit: ns, u:a|d[1..0], u:a|d[1], u:a|d[0], \n0, X, X, X, \n20, "
	  "2, 1, 0, \n40, 2, 1, 0, \n60, 1, 0, 1, \n",
	  "50000000 Hz; u:a|d[1]=0110; u:a|d[0]=0001", "read as low", NULL },
	{ "scanastudio", NULL,
	  "Times;CH1 A\n0 ns;1\n999.000 \u00b5s;0\n1.998 000 ms;0\n2.997 000 ms;1\n",
	  "1001 Hz; CH1 A=1001", NULL, NULL },
	{ "ltspice", NULL, "time\tV(a)\n0.0e+000\t0\n1.0e-003\t1\n4.0e-003\t-2\n",
	  "1000 Hz; V(a)=0,1,0,-1,-2", "interpolated at 1 kHz", NULL },
	{ "ltspice-ac", NULL, "Freq.\tV(a)\n1e0\t(-3dB,45\xb0)\n2e0\t(-4dB,46\xb0)\n", "nothing",
	  NULL, "sweep over frequency" },
	{ "sigrok", NULL,
	  "; CSV generated by libsigrok 0.5.2\n; Channels (2/8): D0, A1\n; Samplerate: 24 "
	  "MHz\nnanoseconds,logic,V DC,Trigger\n41,1,0,0\n82,0,1,1\n",
	  "24000000 Hz; D0=10; A1=0,1; trigger 1", NULL, NULL },
};

static const ImportCase times[] = {
	{ "fitted-over-the-span", NULL, "time,v\n0.000,1\n0.042,2\n0.083,3\n0.125,4\n0.167,5\n",
	  "24 Hz; v=1,2,3,4,5", NULL, NULL },
	{ "rounded-rate", NULL, "time,v\n0,1\n0.0166,2\n0.0332,3\n", "60 Hz; v=1,2,3",
	  "rounded to 60 Hz", NULL },
	{ "slower-than-1-hz", NULL, "time (s),v\n0,1\n2.5,2\n", "2 Hz; v=1,1,1,1,1,2,2,2,2,2",
	  "true duration", NULL },
	{ "a-missing-row-is-no-slower-rate", NULL, "time (ms),a\n0,0\n1,0\n2,1\n4,1\n5,0\n6,0\n",
	  "10000 Hz; a=0*20 1*30 0*11", "grid of 1 ms", NULL },
	{ "duty-cycle-survives", NULL, "time (ms),a\n0,0\n48,1\n100,0\n148,1\n200,0\n",
	  "2500 Hz; a=0*120 1*130 0*120 1*130 0*1", "grid of 4 ms", NULL },
	{ "sample-numbers", NULL, "Sample,a\n0,0\n3,1\n4,0\n", "0 Hz; a=00010", "skips numbers",
	  NULL },
	{ "unnamed-time", NULL, "0.5,7\n1.0,8\n1.5,7\n", "2 Hz; 0=7,8,7",
	  "read as the time in seconds", NULL },
	{ "dates", NULL, "when,v\n31/12/2025 11:59:59 PM,1\n01/01/2026 12:00:00 AM,2\n",
	  "1 Hz; v=1,2", NULL, NULL },
	{ "date-in-its-own-column", NULL,
	  "Date,Time,v\n2026-01-31,23:59:59,2\n2026-02-01,00:00:00,3\n", "1 Hz; v=2,3", NULL,
	  NULL },
	{ "epoch-milliseconds", NULL, "Timestamp,v\n1767225600000,2\n1767225600010,3\n",
	  "100 Hz; v=2,3", "read as the time in ms", NULL },
	{ "pandas-durations", NULL, "t,v\n0 days 23:59:59.5,2\n1 days 00:00:00,3\n", "2 Hz; v=2,3",
	  NULL, NULL },
	{ "minutes-past-the-hour", NULL, "Time,v\n59:59.5,2\n00:00.0,3\n00:00.5,4\n",
	  "2 Hz; v=2,3,4", NULL, NULL },
	{ "milliseconds-after-a-colon", NULL, "Time,v\n12:00:00:900,2\n12:00:01:000,3\n",
	  "10 Hz; v=2,3", NULL, NULL },
	{ "maybe-serial-dates", NULL, "Time,v\n45300.5,2\n45300.75,3\n", "4 Hz; v=2,3",
	  "time_unit=days", NULL },
	{ "serial-dates", "time_unit=days",
	  "Time,v\n45300.00000000,2\n45300.00001157,3\n45300.00002315,4\n", "1 Hz; v=2,3,4", NULL,
	  NULL },
	{ "shared-times", NULL, "time (ms),v\n0,0\n2,2\n2,6\n3,8\n", "1000 Hz; v=0,1,6,8",
	  "have the time of the row before", NULL },
	{ "two-time-axes", NULL, "Time[s],a,Time[s],b\n0,0,0,1\n0.1,1,0.3,0\n",
	  "100 Hz; a=0000000000111111111111111111111; b=1111111111111111111111111111110",
	  "grid of 100 ms", NULL },
	{ "ambiguous-dates", NULL, "when,v\n01/02/2026 23:59:59,2\n02/02/2026 00:00:00,3\n",
	  "0 Hz; v=2", NO_RATE, "date_order=dmy" },
};

static const ImportCase options[] = {
	{ "column-formats", "column_formats=-,x2,o1,l,b2,a:samplerate=1k",
	  "n,h,o,l,b,v\n9,2,1,0,01,0\n9,1,0,1,10,1\n",
	  "1000 Hz; h[0]=01; h[1]=10; o=10; l=01; b[0]=10; b[1]=01; v=0,1", NULL, NULL },
	{ "ignored-time", "column_formats=-,a:samplerate=5", "Segments,1\nTime,Ampl\n0,2\n0,3\n",
	  "5 Hz; Ampl=2,3", NULL, NULL },
	{ "single-column", "single_column=2:logic_channels=2:single_format=hex:samplerate=5",
	  "9,2\n9,1\n", "5 Hz; 0=01; 1=10", NULL, NULL },
	{ "first-column", "first_column=2:logic_channels=1:samplerate=5", "x,a,b\n7,0,1\n8,1,1\n",
	  "5 Hz; a=01", NULL, NULL },
	{ "header-and-start-line", "start_line=2:header=true:samplerate=5", "1,1\n0,1\n1,0\n",
	  "5 Hz; 0=1; 1=0", NULL, NULL },
	{ "no-header", "header=false:samplerate=5", "1,2,3\n0,1,1\n", "5 Hz; 0=10; 0#2=2,1; 1=3,1",
	  NULL, NULL },
	{ "separator-and-comments", "column_separator=<>:comment_leader=//:samplerate=5",
	  "a<>b\n0<>1 // x\n//\n1<>0\n", "5 Hz; a=01; b=10", NULL, NULL },
	{ "samplerate-for-changes", "samplerate=2000", "time,a\n0,0\n0.001,1\n0.0035,0\n",
	  "2000 Hz; a=00111110", NULL, NULL },
	{ "time-unit", "time_unit=us", "time,v\n0,2\n10,3\n", "100000 Hz; v=2,3", NULL, NULL },
	{ "threshold", "threshold=1.5", "time (ms),v (mV)\n0,0\n1,1550\n2,3000\n3,1450\n4,1000\n",
	  "1000 Hz; v=00110", NULL, NULL },
	{ "hysteresis-that-hides-edges", "threshold=1.5:hysteresis=1",
	  "time (ms),v\n0,0\n1,1.75\n2,1.75\n3,0\n4,1.75\n5,1.75\n", "1000 Hz; v=000000",
	  "stays within the hysteresis, from 1 to 2", NULL },
	{ "no-hysteresis", "threshold=1.5:hysteresis=0", "time (ms),v\n0,0\n1,1.55\n2,1.45\n",
	  "1000 Hz; v=010", NULL, NULL },
	{ "signals", "signals=b,d[1]:samplerate=5", "a,b,d[3:0]\n0,1,2\n1,0,4\n",
	  "5 Hz; b=10; d[1]=10", NULL, NULL },
	{ "downsample", "downsample=2", "time (ms),v\n0,1\n1,2\n2,3\n3,4\n", "500 Hz; v=2,4", NULL,
	  NULL },
	{ "bad-format", "column_formats=t,q", "", "nothing", NULL, "'q'" },
	{ "too-many-formats", "column_formats=9l", "0,1\n", "nothing", NULL, "ask for 9 columns" },
};

static const ImportCase damage[] = {
	{ "empty", NULL, "", "nothing", NULL, "no samples" },
	{ "only-text", NULL, "fruit,colour\napple,red\nlime,green\n", "nothing", NULL,
	  "no samples" },
	{ "bad-level", NULL, "time (ms),a\n0,0\n1,0\n2,1\n3,oops\n4,0\n", "1000 Hz; a=001", NULL,
	  "line 5: column 2 'a': 'oops' is not 0 or 1" },
	{ "bad-first-row", NULL, "a,b\noops,1\n0,1\n1,0\n", "nothing", NO_RATE,
	  "line 2: column 1 'a': 'oops'" },
	{ "bad-first-rows", NULL, "time,v\n0,ERR\n1,ERR\n2,1.5\n3,2.5\n4,3.5\n", "nothing",
	  "read as the time", "line 2: column 2 'v': 'ERR'" },
	{ "spreadsheet-error", NULL, "v,w\n1.5,2\n#REF!,3\n2.5,2\n", "0 Hz; v=1.5; w=2", NO_RATE,
	  "line 3: column 1" },
	{ "cut-row", NULL, "a,b\n0,1\n1,0\n1", "0 Hz; a=01; b=10", NO_RATE,
	  "line 4: column 2 'b': the cell is empty or missing" },
	{ "extra-cell", NULL, "a,b\n0,1\n1,0,1\n1,1\n", "0 Hz; a=0; b=1", NO_RATE,
	  "line 3: column 3" },
	{ "open-quote", NULL, "a,b\n0,1\n1,1\n\"1,0\n", "0 Hz; a=01; b=11", NO_RATE,
	  "line 4: a quote is never closed" },
	{ "backwards", NULL, "time (s),v\n0,2\n1,3\n0.5,4\n", "1 Hz; v=2,3", NULL,
	  "line 4: column 1 'time': '0.5' is before" },
	{ "index-starts-again", NULL, "Sample,v\n0,2\n1,3\n2,4\n0,5\n1,6\n", "0 Hz; v=2,3,4",
	  NO_RATE, "line 5: column 1 'Sample': '0' is before" },
	{ "missing-value", NULL, "time (s),v,w\n0,2,2\n1,,3\n2,4,4\n", "1 Hz; v=2,nan,4; w=2,3,4",
	  "line 3: a value is missing", NULL },
	{ "comma-or-thousands", NULL, "a\tb\n1,234\t2\n5,678\t3\n", "nothing", NULL,
	  "decimal_mark=comma" },
	{ "commas-or-columns", NULL, "Volt\n1,5\n2,25\n", "nothing", NULL,
	  "commas may be decimal marks" },
};

static void test_late_analog_value_is_an_error(void)
{
	enum { ROWS = 200000 };
	g_autoptr(GString) text = g_string_new("a,b\n");

	for (int i = 0; i < ROWS; i++)
		g_string_append(text, i % 2 ? "0,1\n" : "1,0\n");
	g_string_append(text, "0,0.5\n");
	for (int i = 0; i < ROWS; i++)
		g_string_append(text, "1,1\n");

	g_autoptr(Capture) capture =
		capture_import(&(ImportSetup){ .format = &csv_input }, text->str, text->len);

	g_assert_cmpuint(capture_samples(capture), ==, ROWS);
	assert_contains(capture->error->message, "line 200002: column 2 'b': '0.5' is not 0 or 1");
}

static void test_small_swing_after_a_long_idle(void)
{
	enum { ROWS = 100000 };
	g_autoptr(GString) text = g_string_new("v\n");

	for (int i = 0; i < ROWS; i++)
		g_string_append(text, "12.0\n");
	g_string_append(text, "12.8\n12.0\n");

	g_autoptr(Capture) capture =
		capture_import(&(ImportSetup){ .format = &csv_input, .options = "threshold=12.4" },
	                       text->str, text->len);

	assert_describes_as(capture, "0 Hz; v=0*100000 1*1 0*1");
}

static void test_rows_stamped_in_bursts_are_spread(void)
{
	enum { ROWS = 400, BURST = 4, STEP_MS = 10 };
	g_autoptr(GString) text = g_string_new(NULL);

	for (int i = 0; i < ROWS; i++) {
		int time = i / BURST * BURST * STEP_MS;

		g_string_append_printf(text, "12:00:%02d.%03d -> %d\n", time / 1000, time % 1000,
		                       2 + i % 7);
	}

	g_autoptr(Capture) capture =
		capture_import(&(ImportSetup){ .format = &csv_input }, text->str, text->len);

	g_assert_cmpuint(capture->rate, ==, 1000 / STEP_MS);
	g_assert_cmpuint(capture_samples(capture), ==, ROWS);
	for (int i = 0; i < ROWS; i++)
		g_assert_cmpfloat(capture_value(capture, (size_t)i, 0), ==, 2 + i % 7);
}

static void test_units_are_carried(void)
{
	static const char text[] = "time,I(R1),CH1V,p [mW],n\n0,2,2,2,2\n";
	static const enum sr_unit units[] = { SR_UNIT_AMPERE, SR_UNIT_VOLT, SR_UNIT_WATT,
		                              SR_UNIT_UNITLESS };
	g_autoptr(Capture) capture =
		capture_import(&(ImportSetup){ .format = &csv_input }, text, strlen(text));

	g_assert_cmpuint(capture->plan->meanings->len, ==, G_N_ELEMENTS(units));
	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		g_assert_cmpint(g_array_index(capture->plan->meanings, AnalogMeaning, i).unit, ==,
		                units[i]);
}

static void test_long_row_is_refused(void)
{
	g_autofree char *filler = g_strnfill(3 << 20, '1');
	g_autofree char *text = g_strconcat("a,b\n0,1\n1,0\n", filler, NULL);
	g_autoptr(Capture) capture =
		capture_import(&(ImportSetup){ .format = &csv_input }, text, strlen(text));

	assert_describes_as(capture, "0 Hz; a=01; b=10");
	assert_contains(capture->error->message, "line 4: the row is longer than the limit");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_import_cases("/csv/saved-forms", &csv_input, saved_forms, G_N_ELEMENTS(saved_forms));
	add_import_cases("/csv/instruments", &csv_input, instruments, G_N_ELEMENTS(instruments));
	add_import_cases("/csv/times", &csv_input, times, G_N_ELEMENTS(times));
	add_import_cases("/csv/options", &csv_input, options, G_N_ELEMENTS(options));
	add_import_cases("/csv/damage", &csv_input, damage, G_N_ELEMENTS(damage));
	g_test_add_func("/csv/late-analog-value-is-an-error", test_late_analog_value_is_an_error);
	g_test_add_func("/csv/small-swing-after-a-long-idle", test_small_swing_after_a_long_idle);
	g_test_add_func("/csv/rows-stamped-in-bursts-are-spread",
	                test_rows_stamped_in_bursts_are_spread);
	g_test_add_func("/csv/units-are-carried", test_units_are_carried);
	g_test_add_func("/csv/long-row-is-refused", test_long_row_is_refused);
	return g_test_run();
}
