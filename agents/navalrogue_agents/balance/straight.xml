<?xml version="1.0" encoding="UTF-8"?>
<!-- admiral, going straight for the boss. It buys only repairs, and makes port for the rumour. -->
<root BTCPP_format="4" main_tree_to_execute="straight">
  <include path="admiral.xml"/>
  <BehaviorTree ID="straight">
    <ReactiveFallback>
      <ForceFailure><Buy item="repair"/></ForceFailure>
      <ReactiveSequence>
        <Check value="own.hull" below="0.35"/>
        <Is value="purse.can_repair"/>
        <RouteTo point="port"/>
      </ReactiveSequence>
      <SubTree ID="Fight"/>
      <Sequence><SetBlackboard output_key="crate" value="crate"/><RouteTo point="{crate}" within_m="18"/></Sequence>
      <RouteTo point="boss"/>
      <RouteTo point="port"/>
      <RouteTo point="frontier"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
