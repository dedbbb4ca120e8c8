<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="Tandem"><a:themeElements>
<a:clrScheme name="Tandem">
  <a:dk1><a:srgbClr val="1C1F26"/></a:dk1>
  <a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
  <a:dk2><a:srgbClr val="5C6370"/></a:dk2>
  <a:lt2><a:srgbClr val="F3F4F7"/></a:lt2>
  <a:accent1><a:srgbClr val="4F5BD5"/></a:accent1>
  <a:accent2><a:srgbClr val="E69F00"/></a:accent2>
  <a:accent3><a:srgbClr val="009E73"/></a:accent3>
  <a:accent4><a:srgbClr val="CC79A7"/></a:accent4>
  <a:accent5><a:srgbClr val="56B4E9"/></a:accent5>
  <a:accent6><a:srgbClr val="D55E00"/></a:accent6>
  <a:hlink><a:srgbClr val="3F4BC0"/></a:hlink>
  <a:folHlink><a:srgbClr val="7C3AC4"/></a:folHlink>
</a:clrScheme>
<a:fontScheme name="Tandem">
  <a:majorFont><a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface="Arial"/></a:majorFont>
  <a:minorFont><a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface="Arial"/></a:minorFont>
</a:fontScheme>
<a:fmtScheme name="Tandem">
  <a:fillStyleLst><a:solidFill><a:schemeClr val="phClr"/></a:solidFill><a:solidFill><a:schemeClr val="phClr"/></a:solidFill><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:fillStyleLst>
  <a:lnStyleLst><a:ln w="6350"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln><a:ln w="12700"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln><a:ln w="19050"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln></a:lnStyleLst>
  <a:effectStyleLst><a:effectStyle><a:effectLst/></a:effectStyle><a:effectStyle><a:effectLst/></a:effectStyle><a:effectStyle><a:effectLst/></a:effectStyle></a:effectStyleLst>
  <a:bgFillStyleLst><a:solidFill><a:schemeClr val="phClr"/></a:solidFill><a:solidFill><a:schemeClr val="phClr"/></a:solidFill><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:bgFillStyleLst>
</a:fmtScheme>
</a:themeElements></a:theme>
