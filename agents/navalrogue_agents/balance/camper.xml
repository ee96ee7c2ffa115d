<?xml version="1.0" encoding="UTF-8"?>
<!-- admiral's fighting, with every coin saved for repairs: it draws the boss fleet to a port and fights there. -->
<root BTCPP_format="4" main_tree_to_execute="camper">
  <include path="admiral.xml"/>
  <BehaviorTree ID="camper">
    <Service>
      <Sequence><Check value="own.hull" below="0.8"/><Buy item="repair"/></Sequence>
      <ReactiveFallback>
        <ReactiveSequence name="draw them to port">
          <Is value="chart.roused"/>
          <Check value="target.distance_m" above="0" below="230"/>
          <Is value="purse.can_repair"/>
          <Check value="ports.0.distance_m" above="60"/>
          <Service><Fire tolerance_m="9" turn_lead="0.5"/><RouteTo point="port"/></Service>
        </ReactiveSequence>
        <Sequence><PickTarget provoke="chart.roused"/><SubTree ID="Fight"/></Sequence>
        <Sequence><SetBlackboard output_key="crate" value="crate"/><RouteTo point="{crate}" within_m="18"/></Sequence>
        <ReactiveSequence>
          <Fallback>
            <Sequence><Check value="own.hull" below="0.8"/><Is value="purse.can_repair"/></Sequence>
            <Check value="boss.known" below="0.5"/>
          </Fallback>
          <RouteTo point="port"/>
        </ReactiveSequence>
        <ReactiveSequence>
          <Check value="own.time_left" below="0.6"/>
          <ReactiveFallback><SubTree ID="Fight"/><RouteTo point="boss"/></ReactiveFallback>
        </ReactiveSequence>
        <RouteTo point="frontier"/>
      </ReactiveFallback>
    </Service>
  </BehaviorTree>
</root>
