<?xml version="1.0" encoding="UTF-8"?>
<!-- Gives no orders. -->
<root BTCPP_format="4">
  <BehaviorTree ID="idler"><AlwaysSuccess/></BehaviorTree>
</root>
